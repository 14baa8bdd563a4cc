"""The background job. It has the place of a view: it calls queries, reports and services."""
