"""Pictures that people upload: portraits, handouts, illustrations and a module's own maps."""
