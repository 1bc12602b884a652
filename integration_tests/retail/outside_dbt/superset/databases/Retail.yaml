database_name: Retail
sqlalchemy_uri: duckdb:///retail.duckdb
uuid: 14f130f8-3ccf-55a8-ae01-300f1cf32ea7
version: 1.0.0
