// How terminals look on this device.

import type { VNode } from "preact";
import { TextSize, useTextSize } from "../session/terminal/text_size.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";

export function TerminalSettings(): VNode {
  const [px, setPx] = useTextSize();
  return (
    <Section id="terminal" title="Terminal">
      <Card>
        <Row>
          <p class="flex-1 text-sm">Text size on this device</p>
          <output class="font-mono whitespace-nowrap text-muted" style={{ fontSize: `${px}px` }}>{px} px</output>
          <TextSize value={px} onChange={setPx} />
        </Row>
      </Card>
    </Section>
  );
}
