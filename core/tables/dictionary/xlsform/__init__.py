"""The XLSForms of ODK and KoBo."""
