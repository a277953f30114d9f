"""The systems behind contact sensors. Each is named by its module and its kind."""

KEEPER = ("simrig_systems.contacts.keeper", "contact keeper")
SAMPLER = ("simrig_systems.contacts.sampler", "contact sampler")
