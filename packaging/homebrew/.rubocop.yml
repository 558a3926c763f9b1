# Where Homebrew's style for a formula differs from RuboCop's own.
AllCops:
  NewCops: disable
  SuggestExtensions: false
Layout/SpaceAroundOperators:
  Enabled: false
Style/StringLiterals:
  EnforcedStyle: double_quotes
