// `cargo xtask site --serve`

import { SITE } from "./paths";
import { serve } from "./server";

const { url } = await serve(SITE, Number(process.env.X4K_PORT));
console.log(`The studio is at ${url} until you press Ctrl+C.`);
