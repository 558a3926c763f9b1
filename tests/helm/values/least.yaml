# The least that installs.
image:
  repository: localhost/berth
key:
  secret: berth-key
database:
  url: postgres://berth@db.example/berth
  password:
    secret: berth-database
blobs:
  url: s3://berth/sessions
  credentials:
    secret: berth-s3
networkPolicy:
  database:
    to:
      - ipBlock: {cidr: 10.1.2.3/32}
