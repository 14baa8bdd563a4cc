"""What is published about a round: the bulletin, as words to paste and as a picture."""
