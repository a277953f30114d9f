import { button, html } from "../ui/dom";
import { drawIcon } from "../ui/icons";
import { notify } from "../ui/notices";
import { type Page, Visit } from "./visit";

const MODE = "immersive-vr";
const FEATURES = { requiredFeatures: ["local-floor"], optionalFeatures: ["hand-tracking"] };
const NEEDS_TLS =
  "A browser offers VR only over HTTPS or on localhost: start the run with tls:=true";

/** Return the button that enters VR. It is hidden unless the browser has a headset, or may have. */
export function headsetButton(page: Page): HTMLElement {
  const { xr } = navigator;
  let session: XRSession | null = null;
  const label = html("span");
  const say = (text: string) => {
    label.textContent = text;
    element.setAttribute("aria-label", text);
  };
  const visit = async () => {
    if (!xr) return notify(NEEDS_TLS);
    if (session) return session.end();
    const own = (session = await xr.requestSession(MODE, FEATURES));
    say("Exit VR");
    try {
      await new Visit(page, own).run();
    } catch (error) {
      await own.end();
      throw error;
    } finally {
      session = null;
      say("Enter VR");
    }
  };
  const explain = (error: Error) => notify(`VR did not start: ${error.message}`);
  const element = button(
    { class: "card", hidden: true },
    () => visit().catch(explain),
    drawIcon("headset"),
    label,
  );
  say("Enter VR");
  const look = () =>
    xr?.isSessionSupported(MODE).then(
      (isSo) => (element.hidden = !isSo),
      () => {},
    );
  xr?.addEventListener("devicechange", look);
  void look();
  // Without TLS the browser hides WebXR altogether, so only its name tells of a headset.
  if (!isSecureContext && /VR|OculusBrowser|Pico|Wolvic/.test(navigator.userAgent))
    element.hidden = false;
  return element;
}
