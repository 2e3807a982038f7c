"""What one workstation keeps: its folders, site settings, recent files, models and cases."""
