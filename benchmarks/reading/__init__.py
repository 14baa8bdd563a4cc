"""How the time to read a message, a list or a workbook grows with its length."""
