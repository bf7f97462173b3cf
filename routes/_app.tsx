import { define, type Page } from "../host/define.ts";

const page: Page = define.page(({ Component }) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta
        name="viewport"
        content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content"
      />
      <title>Arboretum</title>
      <link rel="icon" href="/icon.svg" />
      <link rel="stylesheet" href="/styles.css" />
    </head>
    <body class="bg-ground font-sans text-ink antialiased">
      <Component />
    </body>
  </html>
));
export default page;
