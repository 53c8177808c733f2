"""An HTTP proxy on loopback that spoils requests on demand, and notes what the server answered."""

import contextlib
import http.client
import http.server
import random
import threading
import time
from collections import namedtuple

Exchange = namedtuple("Exchange", "path body status answer")


class FaultyProxy(http.server.ThreadingHTTPServer):
    """`fault` is None, or a method of Request. It treats each request for as long as it is set."""

    def __init__(self, server_url, seed=0):
        super().__init__(("127.0.0.1", 0), Request)
        self.upstream = server_url.split("/")[2]
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.random = random.Random(seed)
        self.fault = None
        self.exchanges = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Request(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError, http.client.HTTPException):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.do_POST()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length)
        self.close_connection = True
        if len(self.body) == length:
            (self.server.fault or Request.pass_on)(self)

    def ask_server(self, share=1):
        with contextlib.closing(http.client.HTTPConnection(self.server.upstream, timeout=60)) as connection:
            connection.request(self.command, self.path, self.body[: int(len(self.body) * share)], dict(self.headers))
            if share < 1:
                return None
            response = connection.getresponse()
            exchange = Exchange(self.path, self.body, response.status, response.read())
        self.server.exchanges.append(exchange)
        return exchange

    def pass_on(self, share=1):
        _, _, status, answer = self.ask_server()
        message = f"HTTP/1.1 {status} -\r\nContent-Length: {len(answer)}\r\n\r\n".encode() + answer
        self.wfile.write(message[: int(len(message) * share)])
        self.close_connection = share < 1

    def drop(self):
        pass

    def swallow(self):
        """Neither answers nor hangs up, like a network that has gone."""
        self.rfile.read()

    def drop_answer(self):
        self.ask_server()

    def delay(self):
        time.sleep(self.server.random.uniform(0, 2))
        self.pass_on()

    def cut(self):
        self.server.random.choice([self.ask_server, self.pass_on])(self.server.random.random())

    def repeat(self):
        """Once before, and once when later requests have overtaken it."""
        self.ask_server()
        self.pass_on()
        self.close_connection = True
        self.connection.shutdown(2)
        time.sleep(self.server.random.uniform(0, 3))
        self.ask_server()
