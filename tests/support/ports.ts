// Ports for daemons that are stopped and started again while other tests run.

/** Below the range from which the system hands out port 0, so that nothing takes a port while its daemon is down. */
const FIRST_PORT = 20_000;
const PORTS = 10_000;

export interface ReservedPort extends Disposable {
  port: number;
}

/** Tests in other processes see the reservation too: it is a listener on a second port, `PORTS` lower. */
export function reservePort(): ReservedPort {
  const listen = (port: number) => Deno.listen({ hostname: "127.0.0.1", port });
  while (true) {
    const port = FIRST_PORT + Math.floor(Math.random() * PORTS);
    try {
      using stack = new DisposableStack();
      stack.use(listen(port - PORTS));
      listen(port).close();
      return Object.assign(stack.move(), { port });
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
}
