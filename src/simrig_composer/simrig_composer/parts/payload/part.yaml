# A solid box that stands on its origin. A vehicle file's `mass` and `size` replace these.
