"""/save, /harm and /call."""
