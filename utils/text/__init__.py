"""From files to token ids, and the sampling that training needs."""
