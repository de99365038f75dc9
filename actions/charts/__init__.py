"""Turns a reply's attachments into files. Only the process that draws imports these modules."""
