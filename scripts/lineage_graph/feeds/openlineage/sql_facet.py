def add_sql_lineage(*a):
    pass
