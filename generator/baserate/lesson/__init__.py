"""This site's scenarios, in a folder for each part of its menu. What they all share lies here.

Templates reach a result by the module's name, and the path to a number is its public id. So the
names of modules, fields and keys are published, and should not change once a page quotes them.
"""
