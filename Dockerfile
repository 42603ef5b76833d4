FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source \
    && useradd --create-home fsdash
USER fsdash
WORKDIR /home/fsdash

EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
ENTRYPOINT ["fsdash", "host", "--address", "0.0.0.0"]
# The host names that visitors type.
CMD ["localhost", "127.0.0.1"]
