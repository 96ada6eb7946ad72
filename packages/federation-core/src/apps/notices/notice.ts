// What a notification says. It has only fedkit's own words and objects' names: a member's refusal, a pod's message
// or a check's answer can quote a Secret in a form that no mask would find, so those stay in status.
import { refOf, timestamp } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { defaultSystemNamespace } from "../../api/names.js";

export interface Notice {
  id: string;
  phase:
    "Progressing" | "AwaitingApproval" | "Failed" | "RolledBack" | "Complete" | "RemovalHeld" | "MemberLost";
  time: string;
  app?: string | undefined;
  namespace?: string | undefined;
  revision?: number | undefined;
  stage?: string | undefined;
  cluster?: string | undefined;
  reason?: string | undefined;
  message: string;
  command: string;
}

/** `identity` is whatever tells the event from all others. `app` is a key. */
export function noticeOf(
  identity: unknown,
  { app, ...said }: Omit<Notice, "id" | "time">,
  nowMs: number,
): Notice {
  const ref = app === undefined ? undefined : refOf(app);
  const id = `evt_${hashJson([app ?? "", said.phase, identity]).slice(0, 24)}`;
  return { id, time: timestamp(nowMs), app: ref?.name, namespace: ref?.namespace, ...said };
}

export function rolloutCommand(verb: string, app: string): string {
  const { namespace = "", name } = refOf(app);
  return `fedkit rollout ${verb} ${name} -n ${namespace}`;
}

/** A CRD lets few names have more than this, but status can hold any text. */
const harmless = (text: string) => text.replace(/[^\w .,:;'"()/-]/g, "?");

/** One body for every receiver: the fields for programs, `text` and `blocks` for Slack, and a card for Teams. */
export function bodyOf(notice: Notice, systemNamespace: string): string {
  const flag = systemNamespace === defaultSystemNamespace ? "" : ` --kubefed-namespace ${systemNamespace}`;
  const [message, command] = [harmless(notice.message), (notice.command + flag).replace(/[^\w ./-]/g, "_")];
  // `text` is read as markup, in which a name such as "example.com" would become a link.
  const text = `${message.replace(/[\w/:-]+(\.[\w/:-]+)+/g, "`$&`")}\n\`${command}\``;
  const run = (inline: object) => ({ type: "RichTextBlock", inlines: [{ type: "TextRun", ...inline }] });
  const card = {
    type: "AdaptiveCard",
    version: "1.2",
    body: [run({ text: message }), run({ text: command, fontType: "Monospace" })],
  };
  return JSON.stringify({
    ...notice,
    message,
    command,
    text,
    blocks: [message, command].map((words) => ({
      type: "section",
      text: { type: "plain_text", text: words, emoji: false },
    })),
    type: "message",
    attachments: [
      {
        contentType: "application/vnd.microsoft.card.adaptive",
        contentUrl: null,
        content: card,
        fallback: text,
      },
    ],
  });
}
