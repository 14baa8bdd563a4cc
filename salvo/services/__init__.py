"""Every change to a game of Salvo. Each public function is one transaction."""
