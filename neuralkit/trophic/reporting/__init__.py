"""From a `Study` to sentences and tables, for the terminal, the report and spreadsheets."""
