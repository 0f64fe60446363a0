FROM python:3.12-slim

# A small font, so that exported figures can have Chinese labels.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-wqy-microhei && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt && useradd --create-home downslope
COPY . .
USER downslope

EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["python", "-m", "downslope", "--server.address=0.0.0.0", "--server.headless=true"]
