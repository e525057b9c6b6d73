"""What every service needs: the app, access rules, the database and jobs."""
