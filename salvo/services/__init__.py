"""Every change to a game of Salvo. A function either opens `changing` or is called inside it."""
