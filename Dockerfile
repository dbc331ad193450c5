FROM python:3.12-slim

RUN useradd --create-home --uid 1000 lab && install -d -o lab -g lab -m 700 /data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER lab
ENV SIMLAB_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["similarity-lab", "serve", "--host", "0.0.0.0"]
