# Grades everyone. Save as .gitlab-ci.yml in a PRIVATE project that no student can read.
# It holds release/ (add the keys with `git add --force release/private`) and submissions/.
# Set the CI/CD variable STEPMARK_URL to Stepmark's git URL and version: https://…/stepmark.git@COMMIT
grade:
  image: python:3.13
  timeout: 15 minutes
  script:
    - |
      if [ "$CI_PROJECT_VISIBILITY" != private ]; then
        echo "This project holds keys and marks, and must be private."
        exit 1
      fi
    - pip install "git+${STEPMARK_URL:?set this CI/CD variable}"
    - stepmark grade release submissions --out results --junit results/junit.xml
  artifacts:
    when: always
    expire_in: 14 days
    paths: [results]
    reports:
      junit: results/junit.xml
