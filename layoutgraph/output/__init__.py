"""Results for people and spreadsheets: tables, a picture, a summary and the review page."""
