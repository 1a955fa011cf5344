"""A study as one offline HTML page. `page.render` builds it, and `publisher.Publisher` keeps it in MLflow."""
