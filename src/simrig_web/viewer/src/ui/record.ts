import type { Bridge } from "../ros/bridge";
import type { RecordOffer } from "../ros/scenario";
import { button, html } from "./dom";
import { drawIcon } from "./icons";
import { notify, notifyOf } from "./notices";

/** The names of the file that is being written and of the last one, and why that was cut short. */
type RecorderState = Record<"file" | "saved" | "problem", string>;

/** Return the button that records the run, and the link to the last recording. */
export function recordButtons(bridge: Bridge, offer: RecordOffer): HTMLElement[] {
  let isRecording = false;
  const toggle = button({}, () => bridge.command(offer.service, !isRecording).catch(notifyOf));
  const link = html("a", { class: "button wide" }, drawIcon("download"), "Download recording");
  const show = ({ file, saved, problem }: RecorderState) => {
    isRecording = Boolean(file);
    const label = isRecording ? "Stop recording" : "Record run";
    toggle.replaceChildren(drawIcon(isRecording ? "stop" : "record"), label);
    toggle.classList.toggle("lit", isRecording);
    toggle.title = file;
    link.hidden = !saved;
    link.href = `recordings/${encodeURIComponent(saved)}`;
    link.download = link.title = saved;
    if (problem) notify(problem);
  };
  show({ file: "", saved: "", problem: "" });
  bridge.subscribe(offer.state_topic, "std_msgs/msg/String", ({ data }) => show(JSON.parse(data)));
  return [toggle, link];
}
