"""From a user's files to a `Survey`. `reader.read_survey` is the way in."""
