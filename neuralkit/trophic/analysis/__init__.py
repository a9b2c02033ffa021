"""From a `Survey` to a `Study`. `study.analyse` is the way in."""
