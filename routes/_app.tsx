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
      <meta name="theme-color" media="(prefers-color-scheme: light)" content="#ffffff" />
      <meta name="theme-color" media="(prefers-color-scheme: dark)" content="#171a18" />
      <link rel="icon" href="/icon.svg" />
      <link rel="apple-touch-icon" href="/icons/apple.png" />
      <link rel="manifest" href="/manifest.webmanifest" />
      <link rel="stylesheet" href="/styles.css" />
    </head>
    <body class="min-h-dvh bg-ground font-sans text-ink antialiased">
      <Component />
    </body>
  </html>
));
export default page;
