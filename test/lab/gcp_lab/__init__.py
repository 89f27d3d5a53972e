"""A Google Cloud on loopback that refuses to delete what is still in use.

Usage: python -m gcp_lab PORT DIR   (writes DIR/gcp/key.json and DIR/gcp/token)

    /compute/{v1,beta,alpha}/     Compute Engine, also through /batch/compute/
    /container/v1/                GKE clusters
    /cloudresourcemanager/v{1,3}/ projects.get
    /serviceusage/v1/             services.get
    /file/v1/                     Filestore's instances.list
    /iamcredentials/v1/           impersonation
    /token, /computeMetadata/v1/  logins
    POST /_lab/config             JSON, any key of DEFAULTS in common.py
    GET  /_lab/calls              every call so far: time, service, action, id, status, error
    GET  /_lab/resources          every Compute Engine resource, by path
    POST /_lab/reset              empty the cloud and the call log; restore DEFAULTS

Used as a proxy, it forwards nothing: it refuses the request and logs it under the service "outside".
"""
