"""How long a round of Salvo takes to resolve, and its picture to draw."""
