"""The pages about hosts and their accounts."""
