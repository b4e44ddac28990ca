# Checks that the answers can be read, and not whether they are right. It needs no key and no secret.
# Save as .gitlab-ci.yml in a project that holds the student's sheet.html and answers.txt.
# Set the CI/CD variable STEPMARK_URL to Stepmark's git URL and version: https://…/stepmark.git@COMMIT
proofread:
  image: python:3.13
  timeout: 10 minutes
  script:
    - pip install "git+${STEPMARK_URL:?set this CI/CD variable}"
    - stepmark proofread answers.txt --junit junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
