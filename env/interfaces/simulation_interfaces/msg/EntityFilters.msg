# What a listed entity must match. An empty field lets every entity through.
string filter
EntityCategory[] categories
TagsFilter tags
Bounds bounds
