"""What guests may do: the terms of a share, the vetting of their studies, and their budget."""
