"""Posts, pictures, charts, feeds and the spreadsheet, made from what a query gave."""
