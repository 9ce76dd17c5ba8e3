"""The four models as plain functions of two tables: centre vectors v and context vectors u."""
