"""Words, pictures and files, made from what a query gave."""
