import type { Command } from '../command.js';
import { flagsOfCommand, offerFor, spellingsOf, type Offer } from './values.js';

/** Needs no bash-completion package, and nothing that the bash 3.2 of macOS lacks. */
export function bashScript(commands: readonly Command[]): string {
  return `# Completion for unmoor in bash. Made by \`unmoor completion bash\`.
_unmoor_offer() {
  local word
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "$@" -- "$current")
}

_unmoor() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  # bash splits --data=keep into three words.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=\${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    _unmoor_offer -W '${commands.map(({ name }) => name).join(' ')} --help --version'
    return
  fi
  # What follows -- belongs to another program.
  [[ " \${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]] || return 0
  case \${COMP_WORDS[1]} in
${commands.map(branchFor).join('\n')}
  esac
}

complete -o filenames -F _unmoor unmoor
`;
}

function branchFor(command: Command): string {
  const flags = flagsOfCommand(command);
  const values = flags.flatMap(([name, { value }]) => (value ? `--${name}:*) ${actionFor(offerFor(value))} ;;` : []));
  const cases = [
    ...values,
    `*:-*) ${actionFor(flags.flatMap(([name, flag]) => spellingsOf(name, flag)))} ;;`,
    `*) ${actionFor(offerFor(command.argument?.syntax))} ;;`,
  ];
  const lines = ['case $previous:$current in', ...cases.map((line) => `  ${line}`), 'esac', ';;'];
  return [`    ${command.name})`, ...lines.map((line) => `      ${line}`)].join('\n');
}

function actionFor(offer: Offer): string {
  if (offer === 'files') return '_unmoor_offer -f';
  if (offer === 'directories') return '_unmoor_offer -d';
  return offer.length > 0 ? `_unmoor_offer -W '${offer.join(' ')}'` : ':';
}
