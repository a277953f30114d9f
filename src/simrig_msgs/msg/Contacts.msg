# What a contact sensor feels. The list is empty while it touches nothing.
std_msgs/Header header
Contact[] contacts
