"""Books, dungeons and tables, which span several records or ship with Rushlight; and exports."""
