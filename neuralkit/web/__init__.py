"""Pages for a browser: self-contained reports, and the painter of scenes in `static/`."""
