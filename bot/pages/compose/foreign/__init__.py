"""Requests in other languages. Tables say what the words mean; the page shows them as typed."""
