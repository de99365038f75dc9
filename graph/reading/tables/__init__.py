"""Tables of any subject: bytes to rows, rows to a header and a body, cells to dates and numbers."""
