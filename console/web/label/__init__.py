"""The Label page: a blind random sample of replies, to label by keyboard."""
