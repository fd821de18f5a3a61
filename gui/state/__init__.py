"""What is open, the work under way, and the playback. Panels and plots talk only to this."""
